from .cli import main

main(prog_name="ifc2sheets")
