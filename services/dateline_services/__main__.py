from dateline_services.cli import main

main(prog_name="dateline")
