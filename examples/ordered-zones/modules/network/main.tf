# Stands in for a module that you can't edit.

variable "zones" {
  type = list(string)
}

variable "cidrs" {
  type = list(string)
}

resource "aws_vpc" "this" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "this" {
  count             = length(var.zones)
  vpc_id            = aws_vpc.this.id
  availability_zone = var.zones[count.index]
  cidr_block        = var.cidrs[count.index]
}

resource "aws_route_table" "this" {
  count  = length(var.zones)
  vpc_id = aws_vpc.this.id
  tags   = { Name = var.zones[count.index] }
}

resource "aws_route_table_association" "this" {
  count          = length(var.zones)
  subnet_id      = aws_subnet.this[count.index].id
  route_table_id = aws_route_table.this[count.index].id
}

output "subnet_ids" {
  value = aws_subnet.this[*].id
}
