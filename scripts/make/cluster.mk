# make check-slurm  starts a Slurm of its own on loopback, and renders through it with a task killed midway
.PHONY: check-slurm

check-slurm: all
	@scripts/setup slurm
	@LUAR=$(BUILD)/luar spec/cluster/slurm
