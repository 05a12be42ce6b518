" Highlights akpy's .ak files. No word is reserved, so a word's place in its item decides what it is.
if exists('b:current_syntax')
  finish
endif

let s:kinds = split('
      \ attenuation aux_bus bank blend bus compressor delay distortion envelope eq event external flanger
      \ gain graph group languages lfo limiter meter music_switch obstruction occlusion parameter
      \ pitch_shifter playlist random reverb segment sequence silence sound state_group switch switch_group
      \ timer tone tremolo trigger')
let s:units = split('dB st cents Hz kHz s ms m deg bpm bar bars beat beats')
let s:joins = split('after and by is not or over')
let s:constants = split('all any false forever nothing true')
let s:shapes = split('constant exp1 exp3 inv_s_curve linear log1 log3 s_curve sine sine_recip')

function! s:AnyOf(words) abort
  return '%(%(' . join(a:words, '|') . ')>)'
endfunction

function! s:Match(group, pattern, options = '') abort
  execute 'syntax match' a:group '/\v' . a:pattern . '/' a:options
endfunction

let s:start = '%(%(^|[{,:])\s*)@80<=<'
let s:name = '\s+' . s:AnyOf(s:joins) . '@![[:keyword:]`"]'

" Of two rules that match at one place, the later wins.
syntax case ignore
call s:Match('akpyOperator', '\.\.|[-+*/<>=!|]')
call s:Match('akpyConstant', '<' . s:AnyOf(s:constants + s:shapes))
call s:Match('akpyFunction', '<\K\k*\ze\(')
call s:Match('akpyKeyword', s:start . '%(else\ze\s*:|done\s+when>|\K\k*\ze' . s:name . ')')
call s:Match('akpyKeyword', '<' . s:AnyOf(['cone', 'hdr', 'take', 'track']) . '\ze\s*\{')
call s:Match('akpyKeyword', '<' . s:AnyOf(s:joins))
call s:Match('akpyProperty', s:start . '\K\k*\ze%(\s*\=\=@!|\s+by>)')
call s:Match('akpyKind', s:start . s:AnyOf(s:kinds) . '\ze%(' . s:name . '|\s*\{|\s+by>)')
call s:Match('akpyKind', s:start . '%(let|input|output)\ze' . s:name)
call s:Match('akpyNumber', '[-+]?%(<\d+%(\.\d+)?|\.\d+)%(e[-+]?\d+)?%(\s*%(\%|' . s:AnyOf(s:units) . '))?')
call s:Match('akpyPath', '"[^"]*"?')
call s:Match('akpyQuoted', '`[^`]*`?')
call s:Match('akpyComment', '#.*', 'contains=@Spell')

highlight default link akpyOperator Operator
highlight default link akpyConstant Constant
highlight default link akpyFunction Function
highlight default link akpyKeyword Keyword
highlight default link akpyProperty Identifier
highlight default link akpyKind Type
highlight default link akpyNumber Number
highlight default link akpyPath String
highlight default link akpyComment Comment

let b:current_syntax = 'akpy'
