core_sources += files(
  'events.c',
  'excuses.c',
  'injection.c',
  'launch_file.c',
  'log_file.c',
  'modules.c',
  'process.c',
  'queue_clock.c',
  'recorder.c',
  'recording.c',
  'sources.c',
  'workspace.c',
)
