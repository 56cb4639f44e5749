core_sources += files(
  'anonymous.c',
  'judge.c',
  'known.c',
  'selftest.c',
  'witness.c',
)
