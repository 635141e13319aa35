from stego.cli import main

raise SystemExit(main())
