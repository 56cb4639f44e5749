check = dependency('check', required: get_option('tests'))
if not check.found()
  subdir_done()
endif

subdir('fake')
subdir('fuzz')

# Unit tests look for the helper programs beside themselves.
foreach helper : ['clroof-device', 'clroof-rewrite']
  run_command('ln', '-sf', '..' / helper, meson.current_build_dir(), check: true)
endforeach
fake_vendors = '-DFAKE_VENDORS="@0@"'.format(meson.current_build_dir() / 'fake')

unit_main = static_library('unit-main', 'unit/main.c', dependencies: check)
foreach source : run_command(find_files, 'unit', 'test_*.c', '', check: true).stdout().split()
  name = fs.stem(source)
  test(name, executable(name, source, c_args: fake_vendors, link_with: unit_main,
                        dependencies: [core_dep, check]),
       suite: 'unit', timeout: 120)
endforeach
