"""What most businesses have, ready for any world: written policies, a current user and recorded refusals."""
