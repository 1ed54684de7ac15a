"""The one reader of tables, and the only code that decides what a column is.

`dialect` parts text into cells, and `containers` opens workbooks and databases. `headings` tells a
header from data, `schema` holds what the user says, and `reading` puts these together as a `Table`.
`margins` drops totals and footnotes, `values` reads numbers and dates, and `relations` finds keys
and links.
"""
