#!/usr/bin/env bash
# Start a private single-node Slurm in FOLDER, and stay until stopped: tests/cluster/slurm.sh FOLDER
# Needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
# To use it, put FOLDER/bin first on the PATH.
set -euo pipefail
mkdir -p "$1"
cd "$1"
mkdir -p bin state spool
free_port() { python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'; }

cat >slurm.conf <<EOF
ClusterName=zice
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$(free_port)
SlurmdPort=$(free_port)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MinJobAge=3600
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=16 RealMemory=64000
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
EOF
export SLURM_CONF=$PWD/slurm.conf

# Snakemake removes SLURM_* from the environment, so each client gets a wrapper that sets it.
for client in sacct sacctmgr sbatch scancel scontrol sinfo squeue srun sshare; do
    printf '#!/bin/sh\nSLURM_CONF=%s exec %s "$@"\n' "$SLURM_CONF" "$(command -v $client)" >bin/$client
    chmod +x bin/$client
done
# Snakemake adds ten seconds to its pause whenever it finds no job finished. So this `squeue`
# answers only once the queue is empty.
sed -i "1a while SLURM_CONF=$SLURM_CONF $(command -v squeue) --noheader | grep -q .; do sleep 0.2; done" bin/squeue

trap 'kill $(jobs -p)' EXIT
mungekey --create --force --keyfile munge.key
munged --foreground --force --key-file "$PWD/munge.key" --socket "$PWD/munge.socket" \
    --pid-file "$PWD/munge.pid" --seed-file "$PWD/munge.seed" &
until [ -S munge.socket ]; do sleep 0.1; done
slurmctld -D &
slurmd -D &
wait
