from tablecam.cli import main

main()
