from silo_mcp import Server

from . import mail

MAIL = Server("mail", mail, without=["purge"], instructions="Mail is private.", server_name="acme-mail")
