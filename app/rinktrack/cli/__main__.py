from rinktrack.cli import main

main()
