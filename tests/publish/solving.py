"""Fill a handout's notebook in."""

import nbformat

from autograder.course.variants import function_source, stub_function, with_functions


def solved_notebook(assignment, files):
    """With the solution in the exercises' cells, and its helpers in the first of them."""
    notebook = nbformat.reads(files[f"{assignment.name}.ipynb"].decode(), 4)
    cells = {cell.source: cell for cell in notebook.cells}
    own = [each.name for each in assignment.exercises if each.file == assignment.main_file]
    roots = {name.partition(".")[0]: cells[stub_function(assignment, name)] for name in own}
    for name, cell in roots.items():
        cell.source = function_source(assignment.source, name)
    first = next(iter(roots.values()))
    first.source = f"{with_functions(assignment.source, dict.fromkeys(roots, ''))}\n{first.source}"
    return notebook
