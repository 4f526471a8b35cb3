from gofast.cli import script

raise SystemExit(script())
