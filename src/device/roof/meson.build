core_sources += files(
  'arithmetic.c',
  'bandwidth.c',
  'chains.c',
  'curves.c',
  'geometry.c',
  'latency.c',
  'probe.c',
  'roof.c',
  'store.c',
  'stream.c',
  'tables.c',
  'transfers.c',
)
