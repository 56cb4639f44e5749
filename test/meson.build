check = dependency('check', required: get_option('tests'))
if not check.found()
  subdir_done()
endif

unit_main = static_library('unit-main', 'unit/main.c', dependencies: check)
foreach source : run_command(find_files, 'unit', 'test_*.c', '', check: true).stdout().split()
  name = fs.stem(source)
  test(name, executable(name, source, link_with: unit_main, dependencies: [core_dep, check]),
       suite: 'unit', timeout: 120)
endforeach
