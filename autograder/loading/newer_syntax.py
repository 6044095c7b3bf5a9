"""Python 3.12's f-strings and type parameters, for a grader that runs on 3.11."""

from typing import Any

import libcst as cst


def in_older_syntax(text: str) -> str:
    """The same code on the same lines. It is unchanged if no version of Python can read it."""
    try:
        return cst.parse_module(text).visit(_Rewriter()).code
    except (cst.ParserSyntaxError, cst.CSTValidationError, RecursionError):
        return text


class _Rewriter(cst.CSTTransformer):
    def visit_ConcatenatedString(self, node: cst.ConcatenatedString) -> bool:
        return False  # its parts may only be replaced together

    def on_leave(self, original_node: cst.CSTNodeT, updated_node: cst.CSTNodeT) -> Any:
        node: Any = updated_node
        match node:
            case cst.FunctionDef() | cst.ClassDef():
                return node.with_changes(type_parameters=None)
            case cst.TypeAlias():
                return cst.Assign([cst.AssignTarget(node.name)], cst.Name("object"))
            case cst.FormattedString():
                fields: list[str] = []
                text = node.start.lower().replace("f", "") + _template(node, fields) + node.end
                code = f"{text}.format({', '.join(fields)})"
            case cst.ConcatenatedString():
                left, right = (_code(part.visit(self)) for part in (node.left, node.right))
                code = f"{left} +{_code(node.whitespace_between)}{right}"
            case _:
                return node
        opening, closing = ("".join(map(_code, marks)) for marks in (node.lpar, node.rpar))
        return cst.parse_expression(f"({opening}{code}{closing})")


def _template(node: cst.FormattedString | cst.FormattedStringExpression, fields: list[str]) -> str:
    """The text for `str.format`. The expressions are added to `fields`."""
    text = ""
    for part in node.parts if isinstance(node, cst.FormattedString) else node.format_spec or ():
        if isinstance(part, cst.FormattedStringExpression):
            around = (part.whitespace_before_expression, part.whitespace_after_expression)
            number, code = len(fields), _code(part.expression).join(map(_code, around))
            fields.append(f"({code})")
            conversion = f"!{part.conversion}" if part.conversion else ""
            text += f"{{{number}{conversion}:{_template(part, fields)}}}"
        else:
            text += _code(part)
    return text


def _code(node: Any) -> str:
    return cst.Module([]).code_for_node(node)
