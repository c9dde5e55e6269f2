- id: keyed-lint
  name: keyed lint
  description: Lists the Terraform blocks that depend on a position in a list.
  language: golang
  entry: terraform-provider-keyed lint
  # It reads whole modules, by default all of them. To name root modules instead, replace args.
  args: [--recursive]
  files: \.(tf|tofu|tftpl|tfvars)(\.json)?$
  pass_filenames: false
