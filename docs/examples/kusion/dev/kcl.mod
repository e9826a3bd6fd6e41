[package]
name = "shop"

[dependencies]
# Replace this with the line that `svcc kusion package` prints.
svcc = { oci = "oci://localhost/svcc-dev/svcc", tag = "0.0.0-dev" }

[profile]
entries = ["main.k"]
