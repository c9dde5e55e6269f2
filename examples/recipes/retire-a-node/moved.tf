moved {
  from = terraform_data.node[0]
  to   = terraform_data.node["0"]
}

moved {
  from = terraform_data.node[1]
  to   = terraform_data.node["1"]
}

moved {
  from = terraform_data.node[3]
  to   = terraform_data.node["3"]
}

moved {
  from = terraform_data.node[4]
  to   = terraform_data.node["4"]
}
