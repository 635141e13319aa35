"""Language models that give integer frequency tables, and the file that holds one."""
