core_sources += files(
  'access.c',
  'access_gain.c',
  'access_trace.c',
  'analyze.c',
  'change.c',
  'conclude.c',
  'control.c',
  'model_file.c',
  'timing.c',
  'what_if.c',
)
