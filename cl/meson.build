cl_files = files(run_command(find_files, '.', '*.cl', '-o -name *.json', check: true).stdout().split())
style_files = files('../src/report/page.css', '../src/report/plot.css')
embedded = custom_target('embedded', input: cl_files + style_files, output: 'embedded_files.c',
                         command: [python, files('embed.py'), '@OUTPUT@', meson.current_source_dir(),
                                   '@INPUT@'])
