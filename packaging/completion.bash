# shellcheck shell=bash

_warpsieve() {
  local word=$2 previous=$3 key=warpsieve
  # The commands, the options of each, and the values of those options that have only a few.
  local -A choices
  # @CHOICES@
  ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} == [a-z]* ]] && key+=" ${COMP_WORDS[1]}"
  if [[ -n ${choices[$key $previous]-} ]]; then
    key+=" $previous"
  elif [[ $word != -* ]]; then
    [[ $COMP_CWORD == 1 || $key == 'warpsieve help' ]] && key=commands || key=files
  fi
  mapfile -t COMPREPLY < <(compgen -W "${choices[$key]-}" -- "$word" | sort -u)
}

complete -o default -F _warpsieve warpsieve
