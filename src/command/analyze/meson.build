core_sources += files(
  'access.c',
  'access_gain.c',
  'access_trace.c',
  'analyze.c',
  'conclude.c',
  'control.c',
  'timing.c',
)
