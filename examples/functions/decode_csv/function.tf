# Result: [{"name":"web","rack":"007"},{"name":"db","rack":"012"}]
output "hosts" {
  value = provider::keyed::decode_csv(<<-CSV
    Host inventory;
    name; rack
    web ; 007
    ;
    db  ; 012
  CSV
  )
}
