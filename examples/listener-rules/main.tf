# Listener rules that apply in list order. Inserting one renumbers no other.

variable "subnet_ids" {
  type = list(string)
}

variable "rules" {
  type = list(object({ name = string, path = string, status = number }))
  default = [
    { name = "admin", path = "/admin/*", status = 403 },
    { name = "health", path = "/health", status = 200 },
  ]
}

locals {
  catch_all  = 50000
  rules      = provider::keyed::key_by(var.rules, "name")
  priorities = keyed_priorities.rules.result
}

resource "keyed_priorities" "rules" {
  order    = provider::keyed::ordered_keys(var.rules, "name")
  reserved = [local.catch_all]
}

resource "aws_lb" "main" {
  internal = true
  subnets  = var.subnet_ids
}

resource "aws_lb_listener" "http" {
  load_balancer_arn = aws_lb.main.arn
  port              = 80
  protocol          = "HTTP"

  default_action {
    type = "fixed-response"
    fixed_response {
      content_type = "text/plain"
      status_code  = 500
    }
  }
}

resource "aws_lb_listener_rule" "rule" {
  for_each = merge(local.rules, { catch-all = { path = "/*", status = 404 } })

  listener_arn = aws_lb_listener.http.arn
  priority     = lookup(local.priorities, each.key, local.catch_all)

  condition {
    path_pattern {
      values = [each.value.path]
    }
  }

  action {
    type = "fixed-response"
    fixed_response {
      content_type = "text/plain"
      status_code  = each.value.status
    }
  }
}
