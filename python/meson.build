# In a wheel, the library, its helpers and the program lie side by side in the package.
interpreter = import('python').find_installation(pure: false)
package_dir = interpreter.get_install_dir() / 'clroof'
interpreter.install_sources(
  'clroof/__init__.py',
  'clroof/__main__.py',
  'clroof/_arguments.py',
  'clroof/_commands.py',
  'clroof/_errors.py',
  'clroof/_launch.py',
  'clroof/_library.py',
  'clroof/_pyopencl.py',
  'clroof/_result.py',
  'clroof/_running.py',
  'clroof/py.typed',
  subdir: 'clroof',
)
