"""Generated grade sheets, as each system exports them, for students 1 to 5."""

STUDENTS = range(1, 6)

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),HW 1: Linear regression (8),Final Score\n"
    ",,,,,,Manual Posting,\n"
    "    Points Possible,,,,,5.00,66.00,(read only)\n"
    + "".join(f'"s00{n}, Student",400{n},010{n},s00{n},+A,-1.50,,80.00\n' for n in STUDENTS)
    + '"Student, Test",4999,,,A,,,\n'
)
MOODLE = (
    'Identifier,"Full name","Email address",Status,Grade,"Maximum grade","Grade can be changed",'
    '"Last modified (submission)","Last modified (grade)","Feedback comments"\n'
    + "".join(
        f'"Participant 50{n}","Student s00{n}",s00{n}@example.edu,Submitted,,66.00,Yes,'
        '"Monday, 1 March 2027, 9:05 PM",-,"- one\n- two"\n'
        for n in STUDENTS
    )
)
BRIGHTSPACE = (
    "OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:5>,"
    "Linear regression Points Grade <Numeric MaxPoints:66 Weight:10>,End-of-Line Indicator\n"
    + "".join(f"#010{n},#s00{n},s00{n},Student,4.5,,#\n" for n in STUDENTS)
)
BLACKBOARD = (
    "Last Name\tFirst Name\tUsername\tStudent ID\tLast Access\tAvailability\t"
    "Total [Total Pts: up to 71 Score] |6\tLinear regression [Total Pts: 66 Score] |8\n"
    + "".join(f"s00{n}\tStudent\ts00{n}\t010{n}\t\tYes\t4.50\tNeeds Grading\n" for n in STUDENTS)
)
