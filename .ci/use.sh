# What .ci/installs and .ci/windows share. It moves to a scratch folder outside the checkout.
checkout=$(cd "$(dirname "$0")/.." && pwd)
shared=$(realpath "${SHARED:-$checkout/../shared}")
scratch=$(mktemp -d)
cd "$scratch"

clean_up() {
    jobs -p | xargs -r kill
    rm -rf "$scratch"
}
trap clean_up EXIT

fetch() {
    curl --silent --show-error --fail --noproxy '*' "$@"
}

study_on_the_page() {
    local preview run redirected=(--output /dev/null --write-out '%{redirect_url}')
    fetch "$1" | grep asdscreen
    preview=$(fetch "${redirected[@]}" --form "file=@$shared/data/polish-qchat.sav" "$1study/")
    run=$(fetch "${redirected[@]}" --data repeats=1 "$preview")
    while [[ $(fetch "$run/progress") == *'"running"'* ]]; do sleep 1; done
    fetch "$run/report.html" | grep AUC
}

# Does what a user would, given the command that starts asdscreen.
use() {
    local address server_id
    "$@" demo
    "$@" study "$shared/data/polish-qchat.sav" --out study
    "$@" predict study/model.asdmodel "$shared/data/polish-qchat.sav"
    "$@" cry features "$shared/audio/formats"
    coproc server { exec "$@" serve --port 0 --no-browser; }
    server_id=$server_PID
    read -r address <&"${server[0]}"
    study_on_the_page "${address%$'\r'}"
    kill "$server_id"
    wait "$server_id" || true
}
