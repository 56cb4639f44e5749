core_sources += files(
  'device.c',
  'lab.c',
  'list.c',
  'result.c',
  'roof.c',
  'schema.c',
)
