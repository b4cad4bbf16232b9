from silo_mcp.cli.main import main

main()
