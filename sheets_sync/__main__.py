from sheets_sync.cli.main import main

main(prog_name="sheets-sync")
