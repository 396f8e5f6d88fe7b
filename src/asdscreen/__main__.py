from asdscreen.cli import main

raise SystemExit(main())
