from photale.cli import main

main()
