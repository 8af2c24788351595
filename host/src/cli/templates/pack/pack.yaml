# yaml-language-server: $schema=rule-pack.schema.json
#
# A whydown rule pack. Each other .yaml file in this folder is a rule, named after its file.
#
#   whydown plugin test FOLDER                               runs the examples
#   whydown plugin test FOLDER --update                      also saves what they report, in RULE.md
#   whydown analyze LOGS --plugins FOLDER                    uses it
#   whydown analyze LOGS --plugins FOLDER --trace __NAME__   says why a rule did or did not fire
format: 1
name: __NAME__
version: 0.1.0
summary: Pod address pools that run out

# Any rule can say `use: NAME` for one of these.
patterns:
  rehearsal:
    text: dry run
    ignore_first_case: true
