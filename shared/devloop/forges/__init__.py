"""Pull requests on GitHub, GitLab and Gitea. Nothing here merges one."""
