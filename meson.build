project('clroof', 'c', version: '0.1.0', meson_version: '>= 1.0',
        default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized',
                          'pkgconfig.relocatable=true'])

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64', '-Wshadow', '-Wstrict-prototypes',
                      '-Wmissing-prototypes', '-Wvla', '-Wno-missing-field-initializers',
                      cc.get_supported_arguments('-Wno-format-truncation'), language: 'c')

python = find_program('python3')
opencl = dependency('OpenCL')
glib = dependency('glib-2.0', version: '>= 2.72', include_type: 'system')
common = [dependency('jansson', version: '>= 2.14'), dependency('threads'), glib,
          cc.find_library('m'), cc.find_library('dl', required: false)]
public = include_directories('include')
private = include_directories('include', 'src')

# The helper programs and the layer are found relative to the library, so an install can move.
helper_dir = get_option('libdir') / 'clroof'
library_place = {'soversion': 0}
program_place = {'install_rpath': '$ORIGIN/..' / get_option('libdir')}
if get_option('wheel')
  subdir('python')
  helper_dir = package_dir
  library_place = {'install_dir': package_dir}
  program_place = {'install_dir': package_dir, 'install_rpath': '$ORIGIN'}
endif

subdir('cl')
subdir('src')
subdir('test')

# Programs land at the top of the build folder, beside the library that looks for them there.
libclroof = shared_library('clroof', link_whole: core, dependencies: common, install: true,
                           kwargs: library_place)
capture_targets = []
foreach name, settings : capture_libraries
  capture_targets += shared_library(name, kwargs: settings, install: true, install_dir: helper_dir)
endforeach
clroof = executable('clroof', cli_sources, link_with: libclroof, link_depends: capture_targets,
                    include_directories: public, dependencies: [glib, cc.find_library('m')],
                    install: true, kwargs: program_place)
executable('clroof-device', worker_sources, dependencies: [core_dep, opencl], install: true,
           install_dir: helper_dir)
if llvm.found()
  executable('clroof-rewrite', rewriter_sources, dependencies: [core_dep, llvm], install: true,
             install_dir: helper_dir)
endif
if libclang.found()
  executable('clroof-revise', reviser_sources, install: true, install_dir: helper_dir,
             dependencies: [core_dep, llvm.partial_dependency(compile_args: true), libclang])
endif
if check.found()
  # Against the headers of an earlier release, for test/e2e/test_compatibility.py.
  executable('released-client', 'test/compat/format-1/client.c', link_with: libclroof,
             include_directories: 'test/compat/format-1/include')
endif
if get_option('wheel')
  subdir_done()
endif

install_subdir('include/clroof', install_dir: get_option('includedir'))
import('pkgconfig').generate(libclroof, description: 'Tells why an OpenCL kernel takes its time')

# The manual and the completions are made from the program's own help, so they cannot go stale.
if meson.can_run_host_binaries()
  data_dir = get_option('datadir')
  custom_target('manual', output: ['clroof.1', 'clroof.bash', '_clroof'],
                command: [python, files('src/cli/manual.py'), clroof, '@OUTPUT@'], install: true,
                install_dir: [get_option('mandir') / 'man1',
                              data_dir / 'bash-completion/completions',
                              data_dir / 'zsh/site-functions'])
endif
