package main

// againstSlots compares the guard, the order and the rollout with the simplest allocator.
func againstSlots() (all []comparison) {
	resource := func(name, arguments string) subject {
		return subject{config: keys + block("resource", name, "keys = local.keys\n"+arguments), items: 10_000}
	}
	const release = "latest = \"ami-1\"\nrelease = \"first\"\n"
	for _, r := range []struct {
		name    string
		subject subject
	}{
		{"`keyed_guard` on 10,000", resource("keyed_guard", "")},
		{"`keyed_guard` with 10,000 `ids`", subject{config: keys + block("resource", "keyed_guard", `ids = { for key in local.keys : key => "id-${key}" }`), items: 10_000}},
		{"`keyed_order` on 10,000", resource("keyed_order", "")},
		{"`keyed_rollout` on 10,000", resource("keyed_rollout", release)},
		// This is the largest state: every key is in initial, history and behind too.
		{"`keyed_rollout` adopting 10,000", resource("keyed_rollout", release+`promoted = []
initial = { for key in local.keys : key => "ami-0" }`)},
	} {
		all = append(all, comparison{
			name:    r.name + ", against `keyed_slots`",
			subject: r.subject, other: resource("keyed_slots", ""),
			phases: []string{"apply", "plan -json", "plan"},
		})
	}
	// Terraform's cost of printing a plan is quadratic in each list, and an order has two.
	return append(all, comparison{
		name:    "`keyed_order` on 10,000, against a `terraform_data` that also holds the list twice",
		subject: resource("keyed_order", ""), other: subject{config: keys + block("resource", "terraform_data", "input = local.keys"), items: 10_000},
		phases: planOnly,
	})
}
