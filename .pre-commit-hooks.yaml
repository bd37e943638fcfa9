- id: skills-audit
  name: skills-audit
  description: Audits the skills, agents and commands in the repository
  language: rust
  entry: skills-audit audit
  args: [.]
  # Deleting or renaming any file can break a link in another, so the whole tree is audited every time.
  pass_filenames: false
  always_run: true
