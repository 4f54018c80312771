from pcgsl.cli.main import main

main()
