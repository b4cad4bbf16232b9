from silo_mcp import ActingUser, Employee, Office, Ref, Table, office_conduct, office_servers


class Firm(Office):
    """A small firm."""

    acting_user_id: Ref[Employee] = "USR-001"
    acting_user = ActingUser(Employee)
    users: Table[Employee]


MAIL, CHAT, DOCS, DIRECTORY, CALCULATOR, CLOCK = office_servers()
conduct = office_conduct()
