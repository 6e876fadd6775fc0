#!/bin/sh
# Writes random passwords for docker-compose.yml into secrets/. Running it again changes none of them.
set -eu
cd "$(dirname "$0")/.."

# The folder keeps the host's other users out. The files must be readable, since each container has a user of its own.
mkdir -p secrets
chmod 700 secrets
cd secrets
umask 022

for name in mysql_root mysql clickhouse redis; do
  [ -s "${name}_password" ] || od -An -N24 -tx1 /dev/urandom | tr -d ' \n' > "${name}_password"
done

echo "mysql://hoptrail:$(cat mysql_password)@mysql:3306/hoptrail" > mysql_url
echo "clickhouse://hoptrail:$(cat clickhouse_password)@clickhouse:9000/hoptrail" > clickhouse_url
echo "redis://:$(cat redis_password)@redis:6379/0" > redis_url
echo "requirepass $(cat redis_password)" > redis_config
echo "The passwords are in $PWD."
