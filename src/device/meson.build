core_sources += files(
  'blas.c',
  'build_log.c',
  'builders.c',
  'device.c',
  'discover.c',
  'report.c',
  'timer.c',
  'transfer.c',
)

worker_sources = files(
  'worker/affinity.c',
  'worker/blas.c',
  'worker/call.c',
  'worker/codes.c',
  'worker/main.c',
  'worker/platform.c',
  'worker/program.c',
  'worker/report.c',
  'worker/spirv.c',
  'worker/stack.c',
  'worker/storage.c',
  'worker/transfer.c',
  'worker/trouble.c',
  'worker/worker.c',
)

subdir('roof')
