// What a person or an agent may do to a repository. `$F` and `$G` are files, and `$N` is a line that nobody else writes.

const FILES = [
  "mkdir -p d; echo $N >> $F",
  "mkdir -p d; echo $N >> $F; echo $N-too >> $G",
  "mkdir -p d; rm -f $F; echo $N > $F",
  "mkdir -p d; (echo $N; cat $F) > .tmp; mv .tmp $F",
  "rm -f $F",
  "rm -rf d",
  "test -f $F && : > $F",
  "chmod +x $F",
  "mkdir -p d; mv $F $G",
  "mkdir -p d; cp $F $G",
  "ln -sfn $N link",
  "mv d e",
  // The guard knows all the files of these, so it may take no checkpoint first.
  "mkdir -p d && echo $N >> $F",
  "mkdir -p d && echo $N >> $F && cp $F $G",
  "mkdir -p d && mv $F $G",
  "sed -i 1d $F",
  "mv $F none/x || rm -f $G",
];

/** Their sizes differ, since a system that goes by size and second would not see one moved over another. */
const FIRST_FILES = "mkdir d; seq 1 3 > a; seq 4 7 > b; seq 8 12 > d/c";

export const SYSTEMS = {
  git: {
    start: `git init -q; echo .env > .gitignore; ${FIRST_FILES}; git add .; git commit -qm base`,
    actions: [
      ...FILES,
      "git add -A",
      "git add -A; git commit -qm $N",
      "git commit -qam $N --amend",
      "git checkout -q -- .",
      "git clean -qfdx",
      "git reset -q --hard",
      "git reset -q --hard HEAD~",
      "git reset -q HEAD~",
      "git stash -qum $N",
      "git stash drop -q",
      "git stash apply -q || git reset -q --hard",
      "git switch -qc b$N",
      "git switch -qf main",
      "git branch --format='%(refname:short)' | grep -v main | xargs git branch -qD",
      "git reflog expire --expire-unreachable=now --all; git gc -q --prune=now",
    ],
    store: ".git",
    refs: "git for-each-ref --format='%(refname) %(objectname)' refs/heads; git stash list --format='stash%H %H'",
    commits: "git rev-list --branches",
  },
  hg: {
    start: `hg init; echo '^.env' > .hgignore; ${FIRST_FILES}; hg commit -qAm base; hg bookmark main`,
    actions: [
      ...FILES,
      "hg addremove -q",
      "hg commit -qAm $N",
      "hg commit -q --amend -m $N",
      "hg revert -qaC",
      "hg purge --all --no-confirm -X .hgignore",
      "hg update -qC .",
      "hg debugstrip -qf --no-backup -r '. - 0'",
      "hg shelve -q -n $N",
      "rm -rf .hg/shelved .hg/shelve-backup .hg/strip-backup",
      "hg bookmark b$N",
      "hg update -qC main",
    ],
    store: ".hg",
    refs: "hg bookmarks -T '{bookmark} {node}\\n'; hg shelve -lq | sed 's/.*/shelf& -/'",
    commits: "hg log -T '{node}\\n'",
  },
};

export const PATHS = ["a", "b", "d/c", "d/new", "notes", ".env"];
