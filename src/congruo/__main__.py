from congruo.cli import main

main()
