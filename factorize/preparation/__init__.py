"""From a parallel corpus to a prepared folder, and the commands that inspect one."""
