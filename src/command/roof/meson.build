core_sources += files(
  'roof.c',
)
