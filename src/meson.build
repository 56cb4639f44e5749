# Many systems have several LLVMs, and the default one may be too old or lack its headers or clang.
# The first that is whole wins; failing that, the first that lacks only libclang.
wanted = get_option('llvm')
llvm_configs = []
versions = ['>= 15']
if wanted == 'auto'
  llvm_configs = ['llvm-config', 'llvm-config-16']
  foreach age : range(26)
    llvm_configs += 'llvm-config-@0@'.format(40 - age)
  endforeach
elif wanted != 'none'
  llvm_configs = ['llvm-config-' + wanted, 'llvm-config' + wanted, 'llvm-config']
  versions += ['>= ' + wanted, '< @0@'.format(wanted.to_int() + 1)]
endif

fs = import('fs')
llvm = dependency('', required: false)
libclang = dependency('', required: false)
clang = ''
foreach name : llvm_configs
  llvm_config = find_program(name, version: versions, required: false)
  if not llvm_config.found()
    continue
  endif
  says = {}
  foreach question : ['includedir', 'libdir', 'bindir', 'libs']
    says += {question: run_command(llvm_config, '--' + question, check: false).stdout().strip()}
  endforeach
  if not fs.exists(says['includedir'] / 'llvm-c/Core.h') or not fs.exists(says['bindir'] / 'clang')
    message(name, 'lacks its headers or its clang')
    continue
  endif
  found = declare_dependency(compile_args: ['-isystem', says['includedir']],
                             link_args: ['-L' + says['libdir']] + says['libs'].split())
  libclang = cc.find_library('clang', dirs: says['libdir'], has_headers: 'clang-c/Index.h',
                             header_dependencies: found, required: false)
  if libclang.found() or not llvm.found()
    llvm = found
    clang = says['bindir'] / 'clang'
  endif
  if libclang.found()
    break
  endif
endforeach
if not llvm.found() and wanted != 'none'
  error('found no LLVM', wanted == 'auto' ? 'from 15 on' : wanted, 'with its headers and clang,',
        'which counts and variants need. Install them (on Debian: llvm-16-dev clang-16',
        'libclang-16-dev), put their llvm-config on the PATH, or go without by -Dllvm=none')
endif
summary({'Counts and variants': llvm.found() ? clang : 'no, as -Dllvm is none',
         'Changes to the source': libclang.found() ? 'yes' : 'no, as libclang is missing'})

config = configuration_data()
config.set_quoted('VERSION', meson.project_version())
config.set_quoted('HELPERS_FROM_LIBRARY', 'clroof')
config.set_quoted('CLANG_PATH', clang)
config.set10('HAVE_REWRITER', llvm.found())
config.set10('HAVE_REVISER', libclang.found())
configure_file(output: 'config.h', configuration: config)

core_sources = []
subdir('base')
subdir('result')
subdir('launch')
subdir('rewrite')
subdir('target')
subdir('device')
subdir('run')
subdir('recording')
subdir('checker')
subdir('model')
subdir('mend')
subdir('command')
subdir('report')
subdir('cli')

core = static_library('core', core_sources, embedded, include_directories: private,
                      dependencies: common, gnu_symbol_visibility: 'hidden', pic: true)
core_dep = declare_dependency(link_with: core, include_directories: private, dependencies: common)

subdir('capture')
