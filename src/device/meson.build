core_sources += files(
  'blas.c',
  'build_log.c',
  'device.c',
  'discover.c',
  'memory.c',
  'timer.c',
  'transfer.c',
)

worker_sources = files(
  'worker/affinity.c',
  'worker/bind.c',
  'worker/blas.c',
  'worker/codes.c',
  'worker/facts.c',
  'worker/image.c',
  'worker/main.c',
  'worker/memory.c',
  'worker/objects.c',
  'worker/platform.c',
  'worker/program.c',
  'worker/run.c',
  'worker/transfer.c',
)

subdir('roof')
