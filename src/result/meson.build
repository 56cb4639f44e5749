core_sources += files(
  'list.c',
  'result.c',
  'schema.c',
)
